"""The OpenAPI document, made from the table of routes and the shapes that they take and give."""
