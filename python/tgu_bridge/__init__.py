"""The bridge: carries data between PostgreSQL, where the rules live, and the outside world."""
