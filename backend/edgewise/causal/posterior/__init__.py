"""A posterior over causal graphs, from the data, the knowledge and fallible experts' answers.

`model` states the problem, `inference` samples it by MCMC, and `draws`, `questions` and `review` read the result.
`kernel` is loaded only when a chain is first run.
"""
