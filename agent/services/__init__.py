"""Speech services off this box, as their recognisers and their voices both reach them."""
