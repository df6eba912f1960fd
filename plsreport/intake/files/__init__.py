"""Files, DataFrames and arrays in, cells out."""
