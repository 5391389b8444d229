"""The Moore Automaton for Robot Behavior (MARB) of König, Mostaghim and Schmeck."""
