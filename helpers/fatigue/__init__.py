"""Roster → endurance matrices → Bellman operator → policies and games."""
