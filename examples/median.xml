<!-- Cleans a noisy picture, then measures it and finds its edges. For the site in mixed.toml or pretend.toml:
       cd examples/median && make && qsub ../median.xml
     The times and sizes are those of a large picture; the one that is made here is small. -->
<application name="median">
  <component name="read" run="s" paradigm="C" granularity="fine" work="20s"
             command="./scene scene.pgm"/>
  <component name="filter" run="ps" paradigm="C+OpenMP" granularity="medium" processors="8" work="40m"
             command="./median scene.pgm smooth.pgm"/>
  <component name="edges" run="s" paradigm="C+OpenACC" granularity="fine" work="2m"
             command="./edges smooth.pgm edges.pgm"/>
  <component name="stats" run="p" paradigm="C+MPI" granularity="coarse" processors="4" work="8m"
             command="./stats smooth.pgm stats.txt"/>
  <component name="preview" run="s" paradigm="C" granularity="fine" work="30s" urgent="false"
             command="./preview edges.pgm preview.pgm"/>
  <connect from="read" to="filter" data="500mb"/>
  <connect from="filter" to="edges" data="500mb"/>
  <connect from="filter" to="stats" data="500mb"/>
  <connect from="edges" to="preview" data="100mb"/>
</application>
