"""STAPI 0.1.0, the Sensor Tasking API, under /stapi."""
