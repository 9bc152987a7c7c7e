"""The mtjury command."""
