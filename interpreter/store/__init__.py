"""What Movebook keeps on disk: tables and their journals."""
