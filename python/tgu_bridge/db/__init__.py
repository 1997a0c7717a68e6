"""The database: connections for pods, sessions for commands, and sqitch."""
