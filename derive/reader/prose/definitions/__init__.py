"""How a text gives a letter its value with no equals sign: in words, by an update, or in an algorithm."""
