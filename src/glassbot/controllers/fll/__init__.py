"""Reading the FuzzyLite Language, with the meaning that fuzzylite 6 gives it."""
