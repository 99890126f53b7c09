"""The pages served on this computer: what they share is here, and each site has a folder."""
