"""One reader a format → events → who is on court → the stint table."""
