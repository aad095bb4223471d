"""The server's side of the editor's panels."""
