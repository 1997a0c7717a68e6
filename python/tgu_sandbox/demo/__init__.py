"""The whole system on private services, run through simulated days."""
