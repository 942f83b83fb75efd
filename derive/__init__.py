"""Check mathematical derivations step by step."""
