"""What kinds, worlds and searches share: their contracts, randomness and compilation."""
