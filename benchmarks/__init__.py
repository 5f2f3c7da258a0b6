"""Speed, each figure a ratio to a peer or a yardstick measured in the same run."""
