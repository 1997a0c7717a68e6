"""One module per `tgu-sandbox` command, each exporting `command`."""
