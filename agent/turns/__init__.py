"""From sound to requests: segmenting, who has the floor, addressing, endpointing and barge-in."""
