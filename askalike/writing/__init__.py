"""Writing users' files, so that their own programs and askalike read them back as meant."""
