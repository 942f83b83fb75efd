"""Proving or refuting one question, in a worker. Start at `loop.decide`.

loop, schedules                    the turns of prover and refuter, and the effort of each
proofs, counterexamples            one call to the prover, or to the refuter
library_search, theorem_index      a proof from a theorem: the user's, or a bundled one
instances, sequents                results as kernel facts, at other values and across processes
consistency                        whether the hypotheses of a proof can be met; it uses the next three
contradictions, elimination, specialisations
"""
