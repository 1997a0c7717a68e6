"""Areas from the files that customers send. It needs the extra `import`."""
