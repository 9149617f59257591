"""The rules of a session: choosing stakes, dealing and stopping."""
