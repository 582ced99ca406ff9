"""The rules of a guided break."""
