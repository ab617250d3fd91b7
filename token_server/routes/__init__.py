"""The handlers. token_server/app.py lists them, and says who may call each."""
