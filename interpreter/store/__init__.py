"""What Movebook keeps on disk: tables, their journals, and the cache."""
