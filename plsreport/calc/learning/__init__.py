"""Steps, models, searches and resampling, done the plain way."""
