"""Reading and writing a bundle's files, whole or not at all."""
