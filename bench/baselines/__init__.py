"""What we are compared with: PgQueuer, and the designs of the original services."""
