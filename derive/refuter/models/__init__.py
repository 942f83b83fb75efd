"""Small models of the unknowns, and the meaning of a term in one."""
