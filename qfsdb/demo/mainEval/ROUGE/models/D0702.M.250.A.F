Wooden shipping crates brought the lantern beetle to Verrow, where it was first seen in plum orchards in July 1998.
The larvae starve trees by cutting off their sap.
Losses to growers total $220 million, thousands of workers have been laid off, and neighboring countries have banned Verrow's timber.
Destroying trees near each outbreak angered farmers and did not contain the insect.
Insecticide flights were stopped because they killed honeybees.
Injecting trunks saves 90 percent of treated trees, though the cost limits it to parks.
Ports now require heat treatment of wood packing, and no live larvae have been found there since.
Wasps imported from the beetle's homeland have cut its numbers by more than half.
Whether they can survive northern winters is unknown.
