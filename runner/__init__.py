"""Plays a scenario with a target model."""
