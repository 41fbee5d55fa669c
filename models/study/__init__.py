"""Yang's (2015) and Yoon's (2010) experiments. `phonemark study` runs them on the evidence that it exports."""
