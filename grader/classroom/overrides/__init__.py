"""The overrides."""
