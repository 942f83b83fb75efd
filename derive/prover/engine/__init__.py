"""What every proof search needs: its context and budget, the library, matching and rewriting."""
