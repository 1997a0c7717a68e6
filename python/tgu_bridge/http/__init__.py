"""The HTTP that a pod serves. Each route is one SQL call."""
