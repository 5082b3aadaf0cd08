"""From a draft to rated results: who may do what, the decisions, differences and reports."""
