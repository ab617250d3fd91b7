"""The models that judge whether a person has finished."""
