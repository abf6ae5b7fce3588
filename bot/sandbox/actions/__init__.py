"""Every change of state, with its checks and its webhook. People and the API both act through these."""
