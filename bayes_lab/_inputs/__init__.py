"""The package's edge: whatever a student passes in is checked and matched here, and only here."""
