"""Agreement, consensus and error rates on plain values. Nothing here imports Django."""
