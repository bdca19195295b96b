Creator "x" # comment
graph [ directed 1
  node [ id 1 label "a &amp; &#233;" size 1.5 graphics [ x 1 ] ]
  node [ id "b" size 2 ]
  edge [ source 1 target "b" weight 2 time "2024-01-31" ]
]
