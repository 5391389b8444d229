"""A walled field in which a swarm of disc-shaped robots drives. Lengths are in mm."""
