"""Games of chance to play, simulate, solve exactly and grade."""
