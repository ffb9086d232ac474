"""What the tests, benchmarks, tools and CI share: the course's cells, a server and a browser."""
