<application name="pair">
  <component name="make" run="s" paradigm="C" granularity="fine" work="20s" command="./make"/>
  <component name="use" run="p" paradigm="C+MPI" granularity="coarse" processors="2" work="1m" command="./use"/>
  <connect from="make" to="use" data="5mb"/>
</application>
