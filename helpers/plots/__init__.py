"""One function a kind of figure. Each takes tables or arrays and returns a Figure."""
