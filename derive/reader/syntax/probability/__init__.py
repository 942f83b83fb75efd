"""The notation of probability: events, laws, densities and expectations."""
