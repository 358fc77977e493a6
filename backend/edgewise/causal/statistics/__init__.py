"""What `causal.critic.Critic` is made of. docs/methods.md defines each number.

`encoding` and `encoded_rows` turn variables into numeric columns, and `summary` reads the rows once into their moments.
`scores`, `neighbours`, `likelihood` and `moment_test` work on those alone; `row_test` is for categories.
"""
