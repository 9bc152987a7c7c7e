"""What judgments prove, and the other figures of a report. docs/method.md explains each."""
